"""Review boards, and the sources that are most like one."""
