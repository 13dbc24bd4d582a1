LIBRARIES += -lexpat
