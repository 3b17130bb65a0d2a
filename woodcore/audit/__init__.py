"""Looking over the collection for doubtful labels, duplicates, poor images and archetypes."""
