"""Five shops ask for new refrigerated cabinets, and most of the old ones can be mended."""
