"""A small cousin of invoice-approval, short enough to train a 135M model on."""
