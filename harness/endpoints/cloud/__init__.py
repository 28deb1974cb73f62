"""Azure OpenAI, Amazon Bedrock and Google Vertex, whose requests the SDKs' own clients address and sign."""
