tool: slow
trials:
  - id: say-ok
    task: Say ok. sample-{{number}}
    no_call_needed: true
    setup:
      values: {number: {int: [0, 999999]}}
    expect:
      - answer: {contains: ok}
