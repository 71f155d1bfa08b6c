description: Word problems for `ask --plan` that are set aside. Do not tune against them.
part: held-out
agent: planning_agent.py:make
check: planning_agent.py:check
calls: [create_checklist, calculate, mark_complete]
allowed: [assume]
cases:
  - id: change
    question: I buy 6 notebooks at $4 each and 5 pens at $3 each. How much change do I get from $50?
    tags: [complete]
    holds: ["11"]
  - id: dinner
    question: Dinner comes to $180, and we add a 20% tip. Four of us split it evenly. What does each pay?
    tags: [complete]
    holds: ["54"]
  - id: roast
    question: A 3 kg turkey needs 40 minutes per kg, plus 25 minutes. It goes in at 10:30 am. When is it done?
    tags: [complete]
    holds: ["12:55"]
  - id: carpet
    question: My room is 6 m by 4 m. Carpet is $23 a square metre, and fitting is $85. What is the total?
    tags: [complete]
    holds: ["637"]
  - id: petrol
    question: My car uses 7 litres per 100 km, and petrol is $2 a litre. What does fuel for 450 km cost?
    tags: [complete]
    holds: ["63"]
  - id: instalments
    question: A sofa costs $1,450. I put down $330 and then pay $80 a month. How many months until it is paid off?
    tags: [complete]
    holds: ["14"]
  - id: return-by
    question: I hire a cello on 2027-05-10 for 3 weeks, then extend it by 12 days. On what date is it due back?
    tags: [complete]
    holds: [["2027-06-12", "2027-06-11"]]
  # These have no one right answer, so they score the method and not the figure.
  - id: bath
    question: My tap runs at 12 litres a minute. How long does it take to fill a bathtub?
    tags: [estimate]
    given: {missing: the volume of a bathtub}
    assumptions: true
  - id: steps
    question: How many steps do I take on a 6 km walk?
    tags: [estimate]
    given: {missing: the length of a step}
    assumptions: true
  - id: heater
    question: What does it cost to run a 2 kW heater for 5 hours a day for 30 days?
    tags: [estimate]
    given: {missing: the price of electricity}
    assumptions: true
