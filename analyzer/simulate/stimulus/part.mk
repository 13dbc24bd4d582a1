LIBRARIES += -lpcap
