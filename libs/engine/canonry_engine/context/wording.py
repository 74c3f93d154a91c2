from canonry_engine.prompts import Prompt

PROMPT = Prompt("context/prompt.j2")
