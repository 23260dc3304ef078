"""A CrewAI crew of one agent, its fastest form."""
from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool

import job
from nudged_tools import TOOLS

agent = Agent(
    role="Analyst",
    goal="Do the user's task correctly",
    backstory=job.INSTRUCTIONS,
    llm=LLM(model=job.MODEL, provider="openai", base_url=job.URL, api_key="none"),
    tools=[tool(function) for function in TOOLS],
    max_iter=job.MOST_STEPS,
)
task = Task(description=job.PROMPT, expected_output="What the task asks for.", agent=agent)
job.finish(Crew(agents=[agent], tasks=[task], tracing=False).kickoff().raw)
