description: Word problems for `ask --plan`, some with a quantity left out.
agent: planning_agent.py:make
check: planning_agent.py:check
calls: [create_checklist, calculate, mark_complete]
allowed: [assume]
cases:
  - id: tickets
    question: Tickets cost $14 for adults and $9 for children. What do 3 adults and 4 children pay?
    tags: [complete]
    holds: ["78"]
  - id: discount
    question: A coat costs $240. It is reduced by 15%, and delivery adds $12. What do I pay?
    tags: [complete]
    holds: ["216"]
  - id: arrival
    question: I leave at 9:15 am and drive 180 km at 72 km/h. When do I arrive?
    tags: [complete]
    holds: ["11:45"]
  - id: fence
    question: A field is 35 m long and 22 m wide. Fencing costs $8 a metre. What does it cost to fence it all round?
    tags: [complete]
    holds: ["912"]
  - id: savings
    question: I earn $3,100 a month and spend $2,650. How many months does it take to save $5,400?
    tags: [complete]
    holds: ["12"]
  - id: deadline
    question: A job starts on 2027-03-01. It has 4 stages of 9 days each. On what date does it end?
    tags: [complete]
    holds: [["2027-04-06", "2027-04-05"]]
  # These have no one right answer, so they score the method and not the figure.
  - id: trains
    question: >-
      A train leaves Boston at 2:00 pm at 60 mph. Another leaves New York at 3:00 pm at 80 mph toward Boston.
      When do they meet?
    tags: [estimate]
    given: {missing: the distance}
    assumptions: true
  - id: moon
    question: How many hours would it take to drive to the Moon at 100 km/h?
    tags: [estimate]
    given: {missing: the distance}
    assumptions: true
  - id: eggs
    question: How much do 30 eggs weigh?
    tags: [estimate]
    given: {missing: the weight of an egg}
    assumptions: true
  - id: novel
    question: I read 25 pages a day. How many days will a typical novel take me?
    tags: [estimate]
    given: {missing: the length of a novel}
    assumptions: true
