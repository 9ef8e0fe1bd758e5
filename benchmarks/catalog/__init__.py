"""The catalog page, made from the jobs and from the results that are kept beside it."""
