prompts: ["Say ok. sample-{{number}}"]
providers: [openai:chat:echo]
defaultTest:
  assert: [{type: contains, value: ok}]
tests: file://samples.csv   # The benchmark writes it.
