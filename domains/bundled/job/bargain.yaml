name: job
about: A candidate and a recruiter agree on a salary, a start date and remote days.

issues:
  salary:
    from: 80000
    to: 120000
    step: 1000
    called: [the salary, pay]
    say: ["a salary of ${value}", "${value} a year", "${value}"]
  start:
    values: [January, February, March, April]
    called: [the start date, when the job starts]
    say: ["a start in {value}", "a start date in {value}"]
    words: {January: Jan, February: Feb, March: Mar, April: Apr}
  remote:
    from: 0
    to: 5
    called: [remote days, remote work, working from home]
    say: ["{value} remote day(s){| a week}", "{value} day(s) {a week |}from home"]
    words: {0: [no remote, fully on site, fully in the office], 5: [fully remote, full remote]}

roles:
  candidate:
    about: You have been offered a job, and want good terms.
    points:
      salary: {wants: high, each: [1, 3]}
      start: {wants: any, each: [4, 16]}
      remote: {wants: high, each: [3, 15]}
    walk-away: [25%, 60%]
    reasons:
      salary: ["{My rent has just gone up|I have a student loan to pay off|I support a family}, so the pay counts."]
      start: ["{I have to fit the start around a move|The start has to fit my notice period}."]
      remote: ["{The commute is long|I look after my father|I do my best work at home}, so remote days help a lot."]
  recruiter:
    about: You want to hire this candidate, on terms that suit your company.
    points:
      salary: {wants: low, each: [1, 3]}
      start: {wants: any, each: [4, 16]}
      remote: {wants: low, each: [3, 15]}
    walk-away: [25%, 60%]
    reasons:
      salary: ["{Our budget is tight this year|We have to keep pay level across the team}."]
      start: ["{The start has to fit our project plan|We train new people in one group, so the start is tied to that}."]
      remote: ["{The team works side by side|Our clients visit the office}, so we need people on site."]
