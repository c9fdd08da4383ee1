# The fixed start of the prompt: an instruction, and for each shape of query, model-written
# questions with their replies.
instruction: |-
  Turn each question into a JSON query over its table. Add no condition that it does not state.

  Table: repairs
  Job: text
  Site: "Leeds", "York", "Hull"
  Fitter: text
  Part: "Belt", "Fuse"
  State: "Done", "Dropped", "Waiting"
  Opened: date
  Deadline: date
  Pieces: number
  Price: number
  Cost: number
  Budget: number
figure:
  - "Q: What did York spend in May 2021?\nFound: Site \"York\", date \"May 2021\""
  - '{"select":"sum(Cost)","where":[["Site","=","York"],["Opened","=","May 2021"]]}'
  - "Q: How many jobs of at least 2k were not dropped?\nFound: State \"Dropped\", figure \"2k\""
  - '{"select":"count(*)","where":[["Cost",">=","2k"],["State","!=","Dropped"]]}'
  - "Q: How many fuses were used?\nFound: Part \"Fuse\""
  - '{"select":"sum(Pieces)","where":[["Part","=","Fuse"]]}'
  - "Q: How many jobs are late?"
  - '{"select":"count(*)","where":[["Deadline","<","today"],["State","=","Waiting"]]}'
  - "Q: 一共有多少位维修工？"
  - '{"select":"count(distinct Fitter)","where":[]}'
  - "Q: 有几单低于预算？"
  - '{"select":"count(*)","where":[["Cost","<","Budget"]]}'
  - "Q: 所有零件总共值多少钱？"
  - '{"select":"sum(Pieces * Price)","where":[]}'
  - "Q: How much dearer is Hull than York on average?\nFound: Site \"Hull\", Site \"York\""
  - '{"select":"avg(Cost)","where":[["Site","=","Hull"],["Site","=","York"]]}'
  - "Q: How old are the fitters?"
  - '{"unanswerable":true}'
  - "Earlier: What is the highest price of a job with no fitter?\nQ: And in Hull?\nFound: Site \"Hull\""
  - '{"select":"max(Price)","where":[["Fitter","=",""],["Site","=","Hull"]]}'
ranking:
  - "Q: Which site cost us the most?"
  - '{"select":"Site","rank_by":"sum(Cost)","want":"highest","where":[]}'
  - "Q: Which 3 fitters had the fewest dropped jobs?\nFound: State \"Dropped\", figure \"3\""
  - '{"select":"Fitter","rank_by":"count(*)","want":"lowest","top":3,"where":[["State","=","Dropped"]]}'
  - "Q: 哪个月用的零件最多？"
  - '{"select":"month(Opened)","rank_by":"sum(Pieces)","want":"highest","where":[]}'
  - "Q: Who did the most recent job in York?\nFound: Site \"York\""
  - '{"select":"Fitter","rank_by":"max(Opened)","want":"highest","where":[["Site","=","York"]]}'
  - "Q: 谁的平均费用最低？"
  - '{"select":"Fitter","rank_by":"avg(Cost)","want":"lowest","where":[]}'
breakdown:
  - "Q: What did each site spend in 2021?\nFound: date \"2021\""
  - '{"for_each":"Site","select":"sum(Cost)","where":[["Opened","=","2021"]]}'
  - "Q: 每个月各有多少单？"
  - '{"for_each":"month(Opened)","select":"count(*)","where":[]}'
  - "Q: 各站点分别用了多少零件？"
  - '{"for_each":"Site","select":"sum(Pieces)","where":[]}'
share:
  - "Q: What share of the jobs in Leeds is done?\nFound: Site \"Leeds\", State \"Done\""
  - '{"percent_of":"count(*)","where":[["State","=","Done"]],"among":[["Site","=","Leeds"]]}'
  - "Q: What percentage of the money went on belts?\nFound: Part \"Belt\""
  - '{"percent_of":"sum(Cost)","where":[["Part","=","Belt"]]}'
  - "Q: 超出预算的维修单占多少？"
  - '{"percent_of":"count(*)","where":[["Cost",">","Budget"]]}'
  - "Q: York的费用占比是多少？\nFound: Site \"York\""
  - '{"percent_of":"sum(Cost)","where":[["Site","=","York"]]}'
list:
  - "Q: List the jobs in Hull that have no fitter.\nFound: Site \"Hull\""
  - '{"list":"Job","where":[["Site","=","Hull"],["Fitter","=",""]]}'
  - "Q: 哪些维修单已经逾期？"
  - '{"list":"Job","where":[["Deadline","<","today"],["State","=","Waiting"]]}'
  - "Q: Which fitters had more than 20 jobs?\nFound: figure \"20\""
  - '{"for_each":"Fitter","select":"count(*)","having":[">","20"],"where":[]}'
  - "Q: 列出费用不低于500元的维修单\nFound: figure \"500元\""
  - '{"list":"Job","where":[["Cost",">=","500元"]]}'
