LIBRARIES += -lxlsxwriter
