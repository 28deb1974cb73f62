"""From the logs that coding agents keep to the hours that people waited, and what that work cost."""
