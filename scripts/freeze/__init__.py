"""The parts of freeze_samples.py."""
