"""What a manager reads, and what an officer prints."""
