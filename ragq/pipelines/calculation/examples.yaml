# Model-written examples from which `recognising.py` learns. Each shape of query has its own, and
# "one fact" has those that need no calculation. They share their subjects and many of their words,
# so that only what is done with the rows tells them apart.

figure:
  - How many tickets are still open?
  - How many deliveries were late in June?
  - how many entries are listed?
  - How many times did the pump break down?
  - How many patients are at least 60?
  - How many of the vehicles have no insurance?
  - how many matches did they lose at home?
  - How many different brands do we carry?
  - How many units did we ship to Spain?
  - How many people work in the Bristol office?
  - What is the number of schools with over 500 pupils?
  - what is the total number of films from France?
  - Count the rejected applications.
  - How many loans are in arrears?
  - What is the total cost of the returned goods?
  - How much is still owed?
  - How much went on rent in the first half?
  - 还欠多少货款？
  - 1月到4月的水电费合计是多少？
  - 利率在5%以上的贷款总共多少钱？
  - 三十岁以下的会员一共交了多少会费？
  - What do the loans at over 5% come to?
  - What did the canteen spend altogether?
  - How much did we pay Northwind last year?
  - How much was sold in the south?
  - What is the total weight of all parcels?
  - Add up the hours booked to the bridge project.
  - Total fees for March
  - What is the stock worth in all?
  - What is the average age of the members?
  - What is the mean discount rate for Northwind?
  - On average, how long does a repair take?
  - What is the lowest price among the laptops?
  - How large was the largest single payment?
  - How much more did the north sell than the west?
  - 还有多少工单没有关闭？
  - 六月份有几次延迟交货？
  - 表里一共有多少条记录？
  - 年龄超过60岁的患者有多少人？
  - 杭州门店有多少名员工？
  - 有几辆车没有保险？
  - 一共有多少个不同的品牌？
  - 发往广东的货有多少件？
  - 统计一下被退回的申请数量
  - 食堂总共花了多少钱？
  - 去年付给宏达公司多少钱？
  - 东城店的销售额是多少？
  - 所有货物的总重量是多少？
  - 三月份的费用合计
  - 会员的平均年龄是多少？
  - 二班的平均出勤率是多少
  - 笔记本里最便宜的多少钱？
  - 单笔最大的付款金额是多少？
  - 北区比西区多卖了多少？

ranking:
  - Which branch has the most complaints?
  - Who sold the least?
  - who received the fewest points?
  - which country won the most medals?
  - Which machine is the oldest?
  - Which month had the highest turnover?
  - what year had the lowest number of visitors?
  - What is the most common cause of faults?
  - What is the best-selling product?
  - what was the most recent film?
  - Which client do we bill the most?
  - Top five products by revenue
  - Name the three largest donors.
  - Show the 10 cheapest flats.
  - Who has more bookings, Anna or Tom?
  - 哪个网点的投诉最多？
  - 谁的业绩最差？
  - 金额最大的一笔付款是哪笔？
  - 哪个月的营业额最高？
  - 哪家供应商的平均价格最低？
  - 最常见的故障原因是什么？
  - 销量前五的产品
  - 捐款最多的十个人是哪些？
  - 甲班和乙班哪个人更多？

breakdown:
  - Break the costs down by category.
  - Give the number of visits for each doctor.
  - Show monthly sales.
  - How many pupils are there in each class?
  - How much did each branch spend?
  - What is the average price per brand?
  - Total hours by project
  - Show the total fees for each year.
  - What are the sales in each region?
  - 各项目的工时是多少？
  - 每种产品分别卖了多少？
  - Rank all the teams by their points.
  - 按类别汇总费用
  - 每位医生各接诊了多少人次？
  - 各门店的销售额分别是多少？
  - 每个月的支出是多少？
  - 统计各班的平均分
  - 分地区看一下客户数量

share:
  - What percentage of the loans are in default?
  - What share of the income comes from exports?
  - What proportion of the members are women?
  - How much of the total, in percent, went to rent?
  - What fraction of tickets in May were closed?
  - What is the pass rate of the second class?
  - What share of the flats in Bristol are empty?
  - What percent of the hours were overtime?
  - 退货的订单占百分之几？
  - 夏季的销量占全年的比重
  - 违约贷款占多大比例？
  - 出口收入的占比是多少？
  - 女会员占百分之多少？
  - 房租占总支出的多少？
  - 二班的及格率是多少？

list:
  - List all contracts that expire before May.
  - Which items are below their minimum stock?
  - Which drivers have more than three fines?
  - Which tickets are still open?
  - Show me the payments over 500 from June.
  - Who has not paid yet?
  - What films did she make after 1990?
  - Give me all the members in Bristol.
  - 列出五月前到期的所有合同
  - 哪些物料低于最低库存？
  - 还有哪些工单没有关闭？
  - 把六月份超过500元的付款找出来
  - 杭州门店都有谁？
  - 罚单超过三张的司机有哪些？

one fact:
  - How many days of leave do I get after five years?
  - How many signatures does a contract need?
  - How many times may I retake the test?
  - How many hours of training are required each year?
  - How many people may ride in the lift?
  - How much is the hotel allowance in London?
  - How much can a manager claim for meals?
  - How much does the X200 cost?
  - How much notice must I give?
  - How long is the warranty on the pump?
  - What is the maximum load of the crane?
  - What is the minimum order quantity?
  - What is the highest dose allowed for children?
  - What is the limit for travel by taxi?
  - What was the company's total revenue in 2022?
  - What was the net profit according to the annual report?
  - By how much did the group's sales grow that year?
  - What percentage of salary goes to the pension?
  - What is the tax rate for grade 3?
  - What is the status of ticket 4471?
  - When is invoice A-2291 due?
  - What is the amount of payment 7730?
  - What is Maria Lopez's phone number?
  - Which department is Tom in?
  - Who is responsible for the Bristol office?
  - Who approves purchases over 5,000?
  - Where is the spare motor stored?
  - When did the company open its second plant?
  - What does error E06 mean?
  - Which oil does the compressor take?
  - Which documents are needed for a refund?
  - List the steps for closing a ticket.
  - What are the main risks of the project?
  - How is the average score calculated?
  - How do I report a late delivery?
  - What happens if a payment is overdue?
  - Why did costs rise?
  - Can I return an opened product?
  - Does the plan cover dental care?
  - What is the difference between the basic and premium plans?
  - Tell me about the bridge project.
  - Thanks, that helps.
  - Why is that?
  - 为什么？
  - How many days does approval take?
  - How many sick days do part-time staff get?
  - How much did the company invest in its new plant in 2021?
  - How much dividend did the firm pay per share?
  - 试用期有几个月？
  - 加班费按多少倍计算？
  - 工作满五年有多少天年假？
  - 合同需要几个人签字？
  - 考试最多可以补考几次？
  - 每年至少要培训多少小时？
  - 去上海出差的住宿标准是多少？
  - 经理的餐费能报多少？
  - X200多少钱一台？
  - 水泵保修多久？
  - 起重机的最大载荷是多少？
  - 打车费的上限是多少？
  - 最高可以罚款多少？
  - 公司2022年的营业总收入是多少？
  - 报告期内净利润同比增长了多少？
  - 公积金的缴存比例是多少？
  - 工单4471现在是什么状态？
  - 发票A-2291什么时候到期？
  - 7730号付款的金额是多少？
  - 王芳的电话是多少？
  - 李强在哪个部门？
  - 超过五千元的采购由谁审批？
  - 备用电机放在哪里？
  - 故障代码E06是什么意思？
  - 退款需要哪些材料？
  - 列出关闭工单的步骤
  - 平均分是怎么计算的？
  - 逾期付款会怎样？
  - 成本为什么上涨？
  - 拆封的商品可以退吗？
  - 基础版和高级版有什么区别？
  - 介绍一下大桥项目

# Later questions that go on from the calculation before them, by the shape that they ask for.

goes on:
  the same: ["And in the north?", "And for Tom?", "What about last year?", "How about laptops?",
    "What about the other branch?", "Same for June, please.", "Only the open ones?",
    "Now without the refunds", "In 2021?", 那北区呢？, 去年呢？, 李强的呢, 那五月呢, 只看六月份的,
    换成杭州门店]
  figure: ["And the average?", "How many of those were late?", "How many of them are over 60?",
    "What is their total?", "How much of that was rent?", 平均呢？, 其中女性有多少？,
    其中超过500元的有几笔？, 它们一共多少钱？]
  ranking: ["Which of these is the largest?", "And who had the fewest?", "And the top three?",
    这些里面哪个最大？, 最少的是谁？, 其中哪个月最高？]
  breakdown: ["Break that down by month.", "And per branch?", "Split it by year.", 再按月份分一下,
    按部门看呢, 各门店分别呢？]
  share: ["What percentage is that?", "What share of those were late?", 这占多大比例？, 其中女性占比多少？]
  list: ["List them.", "Which ones?", "Show me those rows.", 把它们列出来, 都是哪些？]

# The values of a column of states. Only what is unfinished can be overdue.

unfinished: [Open, Pending, Unpaid, In progress, Not started, Outstanding, Partly paid, On hold,
  Overdue, Active, 未付款, 未完成, 未还, 待处理, 待发货, 进行中, 部分付款, 逾期]
finished: [Done, Closed, Paid, Completed, Delivered, Shipped, Cancelled, Returned, Rejected,
  已付款, 已完成, 已还, 已关闭, 已发货, 已取消, 已结清, 作废]
no state: [North, London, Sales, Motor, High, Low, Retail, Ann Roe, Card, "Yes", "No", A,
  华东, 北京, 销售部, 电机, 高, 零售, 王芳, 现金, 是, 否]
