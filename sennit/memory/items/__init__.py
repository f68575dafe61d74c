"""The items of LangGraph's store: values under a namespace and a key."""
