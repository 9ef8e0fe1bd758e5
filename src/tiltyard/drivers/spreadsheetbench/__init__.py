"""SpreadsheetBench: questions from Excel forums, each answered by a program."""
