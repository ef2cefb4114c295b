"""Fine-tuning a transformer on gold documents."""
