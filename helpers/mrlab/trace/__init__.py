"""The records of a step at each stage. A run keeps none of them, so the step is replayed."""
