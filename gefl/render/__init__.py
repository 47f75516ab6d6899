"""What people read: terminal tables, pictures and prediction files."""
