"""Writers of an office's files. Each returns bytes, and the same call gives the same bytes."""

from tiltyard.jobs.office.mail import email
from tiltyard.jobs.office.mess import clutter, copy_name
from tiltyard.jobs.office.photos import photo
from tiltyard.jobs.office.printing import pdf
from tiltyard.jobs.office.scans import scan
from tiltyard.jobs.office.sheets import Cell, csv, xlsx
from tiltyard.jobs.office.word import docx

__all__ = ["Cell", "clutter", "copy_name", "csv", "docx", "email", "pdf", "photo", "scan", "xlsx"]
