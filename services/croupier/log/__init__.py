"""What a log is, with Kafka, SQLite and memory behind it. It moves bytes and knows no poker."""
