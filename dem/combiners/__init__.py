"""Ways of turning the members' predictions into one."""
