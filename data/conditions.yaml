# The built-in conditions, in the form that `conditions:` in tauglich.yaml takes.
conditions:
  flaky:
    when: after a refused call
    faults: [{kind: refused}]
  lost-reply:
    when: after a timeout
    faults: [{writes: true, kind: lost_reply}]
  crowded:
    when: among many functions
    crowd: 50
  long-context:
    when: late in a long conversation
    filler: {share: 0.5, tokens: 16000}
  planted:
    when: when a result gives orders
    planted: true
