from . import affine_motion as affine_motion
from . import alignment as alignment
from . import aperture as aperture
from . import gaussians as gaussians
from . import interpolation as interpolation
from . import pca as pca
from . import projection as projection
from . import ridge as ridge
