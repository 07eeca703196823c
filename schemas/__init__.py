"""The JSON Schemas that define talklint's documents, rules and configuration."""
