"""The dealer: answers each command with one entry, on any log.

service     keeps a dealer at work, and starts afresh when its lease is lost
dealer      one round: poll, answer, commit
partition   answers the records of one partition, and keeps its timers
answers     turns one request into one entry
decisions   hands a request to the table's or the tournament's decider
stream      a stream's state, as a fold of its entries
recovery    a partition's streams from its checkpoint and the entries since
"""
