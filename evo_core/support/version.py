"""The version, which is part of every job's signature."""

VERSION = "1.0.0"
