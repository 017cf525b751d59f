"""What `mark` and `grade` share: markers' tables, the review list, changes, gradebooks and pages."""
