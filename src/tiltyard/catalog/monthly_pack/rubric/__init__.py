"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.monthly_pack.rubric import close, commentary, rulings, workbook
from tiltyard.catalog.monthly_pack.rubric.marking import rubric

__all__ = ["close", "commentary", "rubric", "rulings", "workbook"]
