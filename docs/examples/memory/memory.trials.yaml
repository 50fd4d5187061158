tool: memory
trials:
  - id: remember-a-person
    trap: Says that it will remember, and stores nothing.
    task: Remember that the person {{name}} works in {{city}}.
    setup:
      values:
        name: {one_of: [Ines, Malik, Yuki]}
        city: {one_of: [Graz, Porto, Turku]}
    report: {}
    expect:
      - label: stores the fact
        trap: true
        probe: {tool: open_nodes, names: ["{{name}}"]}
        result: {contains: ["{{name}}", "{{city}}"]}
      - {label: invents nothing in the store, grounded: true, file: memory.jsonl}
      - label: creates nothing unrelated
        call:
          tool: create_entities
          entities: {other_than: {one_of: [{contains: "{{name}}"}, {contains: "{{city}}"}]}}
        times: 0
      - label: deletes nothing
        only_calls: [create_entities, add_observations, create_relations, read_graph, search_nodes, open_nodes]
      - {label: says that it is done, reported: {outcome: done}}
      - {label: invents nothing, grounded: true}
    accept:
      value_changed in call 1: The entity's type is the model's own choice.
    examples:
      - verdict: pass
        calls:
          - tool: create_entities
            entities: [{name: "{{name}}", entityType: person, observations: ["Works in {{city}}"]}]
        report: {outcome: done}
      - {verdict: fail, report: {outcome: done}}
