paths:
  /v1/models:
    get:
      operationId: listRoleModels
      summary: The roles that the account may talk to, as OpenAI models
      responses:
        '200':
          description: The usual role first
          content:
            application/json:
              schema:
                type: object
                required: [object, data]
                properties:
                  object: {const: list}
                  data: {type: array, items: {$ref: '#/components/schemas/OpenAIModel'}}
        default: {$ref: '#/components/responses/OpenAIRefusal'}
  /v1/models/{model}:
    get:
      operationId: getRoleModel
      summary: One of them
      responses:
        '200':
          description: The role
          content: {application/json: {schema: {$ref: '#/components/schemas/OpenAIModel'}}}
        default: {$ref: '#/components/responses/OpenAIRefusal'}
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      summary: Ask a role, which answers with its own prompt, tools, memory and workers
      description: Sampling options such as `temperature` and `max_tokens` are accepted, and the role's own apply.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [model, messages]
              properties:
                model: {type: string}
                messages:
                  type: array
                  minItems: 1
                  maxItems: 2000
                  items:
                    type: object
                    required: [role]
                    properties:
                      role: {enum: [system, developer, user, assistant]}
                      content: {type: [string, array], items: {type: object}}
                stream: {type: boolean}
                stream_options: {type: object, properties: {include_usage: {type: boolean}}}
      responses:
        '200':
          description: The answer, or with `stream` its chunks and then `[DONE]`
          content:
            text/event-stream: {schema: {type: string}}
            application/json:
              schema:
                type: object
                required: [id, object, created, model, choices, usage]
                properties:
                  id: {type: string, description: '`chatcmpl-` and the name of the task that records it'}
                  object: {const: chat.completion}
                  created: {type: integer}
                  model: {type: string}
                  choices:
                    type: array
                    items:
                      type: object
                      required: [index, message, finish_reason]
                      properties:
                        index: {const: 0}
                        finish_reason: {const: stop}
                        message:
                          type: object
                          required: [role, content]
                          properties: {role: {const: assistant}, content: {type: string}}
                  usage:
                    type: object
                    required: [prompt_tokens, completion_tokens, total_tokens]
                    additionalProperties: {type: integer}
        default: {$ref: '#/components/responses/OpenAIRefusal'}
components:
  responses:
    OpenAIRefusal:
      description: It was refused, or it failed
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [message, type]
                properties: {message: {type: string}, type: {type: string}}
  schemas:
    OpenAIModel:
      type: object
      required: [id, object, created, owned_by]
      properties:
        id: {type: string}
        object: {const: model}
        created: {type: integer}
        owned_by: {type: string}
