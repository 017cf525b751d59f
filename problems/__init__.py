"""Each problem's statement, parameters, solution and figures."""
