"""One plain MRJob file for each exercise. Each also runs as `python job.py`."""
