paths:
  /api/skills:
    get:
      operationId: listSkills
      summary: List the skills, and who has each
      responses:
        '200':
          description: The skills
          content: {application/json: {schema: {$ref: '#/components/schemas/Skills'}}}
    post:
      operationId: addSkill
      summary: Add a skill from a name and a text, or copy skills from a folder. Nothing is overwritten
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string}
                text: {type: string, description: Its SKILL.md}
                folder: {type: string, minLength: 1, description: 'On the server: a skill, or a folder of skills'}
                role: {type: string, description: Switch it on for this role alone}
      responses:
        '201':
          description: All the skills
          content: {application/json: {schema: {$ref: '#/components/schemas/Skills'}}}
  /api/skills/{skill}/switch:
    put:
      operationId: switchSkill
      summary: Switch a skill for one role, or for all, which clears its switches for single roles
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [enabled]
              properties:
                enabled: {type: boolean}
                role: {type: string}
      responses:
        '200':
          description: All the skills
          content: {application/json: {schema: {$ref: '#/components/schemas/Skills'}}}
components:
  schemas:
    Skills:
      type: object
      required: [skills, notes, roles]
      properties:
        notes: {type: array, items: {type: string}, description: Why folders were left out}
        roles: {type: array, items: {type: string}, description: Those that can use skills}
        skills:
          type: array
          items:
            type: object
            required: [name, description, folder, enabled, roles]
            properties:
              name: {type: string}
              description: {type: string}
              folder: {type: string}
              enabled: {type: boolean, description: Some role has it}
              roles: {type: array, items: {type: string}}
