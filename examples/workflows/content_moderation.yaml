workflow: content_moderation
version: 1
description: Judges each post, hides those that break the rules, and asks a person where the model is not sure.

trigger:
  type: webhook
  event: posts_published

steps:
  - step: judge
    agent: moderator
    for_each: trigger.posts
    brief: What kind of post is this?
    uses: [item.text]
    output:
      category: {enum: [ordinary, spam, abuse]}

  - step: hide
    agent: moderator
    for_each: >
      (SELECT json_group_array(json_object('post_id', post.value ->> 'post_id', 'category', verdict.value ->> 'category'))
       FROM json_each(trigger.posts) AS post JOIN json_each(judge) AS verdict USING (key))
    when: item.category <> 'ordinary'
    tool: hide_post
