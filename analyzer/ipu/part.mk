LIBRARIES += -lcbor -lelf
