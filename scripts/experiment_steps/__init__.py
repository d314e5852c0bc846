"""The parts of scripts/experiment."""
