gda_add_test(communities SOURCES communities_test.cpp LIBRARIES gda_communities)

# METIS reports trouble on stdout, in lines that start with asterisks, and carries on.
set_tests_properties(communities PROPERTIES FAIL_REGULAR_EXPRESSION "\\*\\*\\*")
