"""What a config file may say, and how it becomes a grid."""
