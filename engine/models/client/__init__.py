"""Making requests: connections, slots, deadlines, retries and usage."""
