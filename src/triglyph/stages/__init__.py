"""One file for each stage of the pipeline: arrays in, arrays out."""
