LIBRARIES += -lsqlite3 -lcbor -lelf
