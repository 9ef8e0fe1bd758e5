"""OfficeQA: questions that are answered from the U.S. Treasury Bulletin."""
