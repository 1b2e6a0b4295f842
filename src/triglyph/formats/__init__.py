"""Reading and writing images, labels and results."""
