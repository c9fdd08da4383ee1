- intentCode: people
  name: People 人事
  children:
    - intentCode: leave
      name: Leave 休假
      collectionNames: [sample]
      description: Annual, sick, parental and marriage leave
      examples:
        - How much holiday do I get?
        - I am ill and cannot come in
        - Can I take time off for a baby?
        - 我能休几天假
        - 生病了怎么请假
        - 结婚有假吗
    - intentCode: hours
      name: Working hours 考勤
      collectionNames: [sample]
      description: Hours, lateness, overtime and working from home
      examples:
        - When does the working day start?
        - Is remote work allowed?
        - Who signs off extra hours?
        - 几点上班
        - 忘记打卡怎么办
        - 周末加班怎么算
    - intentCode: contract
      name: Probation and resignation 试用与离职
      collectionNames: [sample]
      description: Probation, notice periods and leaving the company
      examples:
        - I want to quit
        - When does my trial period end?
        - What notice do I give?
        - 我想离职
        - 多久可以转正
        - 试用期有什么规定
- intentCode: office
  name: Office 办公
  children:
    - intentCode: expenses
      name: Travel and expenses 差旅报销
      collectionNames: [sample]
      description: Business trips, hotels, allowances and expense claims
      examples:
        - How do I get my money back for a taxi?
        - What can I spend on a business trip?
        - Who approves a claim?
        - 发票怎么报
        - 出差住酒店的标准
        - 报销找谁签字
    - intentCode: security
      name: Information security 信息安全
      collectionNames: [sample]
      description: Passwords, devices and confidential information
      examples:
        - What are the password rules?
        - My work phone was stolen
        - Which data is secret?
        - 密码有什么要求
        - 电脑丢了
        - 哪些资料要保密
- intentCode: small_talk
  name: Small talk 闲聊
  kind: 1
  description: Greetings and thanks
  examples:
    - Hello
    - Good morning
    - Thank you
    - Who are you?
    - 你好
    - 谢谢
    - 你是谁
