"""LangGraph's prebuilt tool-calling agent, which since version 1 is LangChain's create_agent."""
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI

import job
from nudged_tools import TOOLS

agent = create_agent(
    ChatOpenAI(model=job.MODEL, base_url=job.URL, api_key="none"),
    tools=[tool(function, parse_docstring=True) for function in TOOLS],
    system_prompt=job.INSTRUCTIONS,
)
state = agent.invoke({"messages": [{"role": "user", "content": job.PROMPT}]},
                     {"recursion_limit": 2 * job.MOST_STEPS + 1})
job.finish(state["messages"][-1].text)
