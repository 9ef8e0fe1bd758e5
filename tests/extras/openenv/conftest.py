import os

# OpenEnv imports Gradio.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
